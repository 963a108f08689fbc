#include "cli/options.h"

#include "base/log.h"
#include "base/text.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define URL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~:/[]%"
#define MAX_URL_BYTES 200

static const char usage[] =
    "Usage: warpfit [OPTION]...\n"
    "Serves a CUDA occupancy calculator and GPU probes as a web page and a JSON API.\n"
    "\n"
    "  --listen HOST:PORT  where to listen (default 127.0.0.1:8080)\n"
    "  --db FILE           saved links and runs; created if missing (default warpfit.db)\n"
    "  --public-url URL    the address at which others reach this daemon, used in links\n"
    "  --token-file FILE   always ask for the owner's token, kept in FILE; made if missing\n"
    "  --read-only         save nothing and run no probes\n"
    "  --help, --version\n";

static const struct option flags[] = {
    {"listen", required_argument, NULL, 'l'},     {"db", required_argument, NULL, 'd'},
    {"public-url", required_argument, NULL, 'u'}, {"token-file", required_argument, NULL, 't'},
    {"read-only", no_argument, NULL, 'r'},        {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},          {0},
};

static _Noreturn void refuse(const char *word, const char *reason)
{
    log_line("%s %s; see warpfit --help", word, reason);
    exit(2);
}

static _Noreturn void print_and_exit(const char *text)
{
    fputs(text, stdout);
    exit(0);
}

static const char *checked_url(char *url)
{
    for (size_t size = strlen(url); size > 0 && url[size - 1] == '/'; size--)
        url[size - 1] = '\0';
    if (!(text_starts_with(url, "http://") || text_starts_with(url, "https://")) ||
        url[strspn(url, URL_CHARACTERS)] || strlen(url) > MAX_URL_BYTES)
        refuse("--public-url", "takes a plain address such as https://gpu.example.org/warpfit");
    return url;
}

struct options options_read(int argc, char **argv)
{
    struct options options = {.listen = "127.0.0.1:8080", .db = "warpfit.db"};

    for (int flag; (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'l':
            options.listen = optarg;
            break;
        case 'd':
            options.db = optarg;
            break;
        case 'u':
            options.public_url = checked_url(optarg);
            break;
        case 't':
            options.token_file = optarg;
            break;
        case 'r':
            options.read_only = true;
            break;
        case 'h':
            print_and_exit(usage);
        case 'v':
            print_and_exit("warpfit " WARPFIT_VERSION "\n");
        default:
            refuse(argv[optind - 1], flag == ':' ? "needs a value" : "is not an option");
        }
    }
    if (optind < argc)
        refuse(argv[optind], "is not an option");
    /* To SQLite, these mean a database that vanishes on exit. */
    if (!options.db[0] || strcmp(options.db, ":memory:") == 0)
        refuse("--db", "needs the name of a file");
    return options;
}
