# Bash completion for warpfit. It reads the commands, options and formats from --help.
# shellcheck shell=bash
_warpfit() {
    local word=$2 previous=$3 command=() pattern='^  \K[a-z]+(?=  )' words
    ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]] && command=("${COMP_WORDS[1]}")
    if [[ $previous == --format ]]; then
        pattern='^  --format \K\S+'
    elif [[ $word == -* ]]; then
        pattern='^  \K--[a-z-]+'
    elif ((COMP_CWORD > 1)); then
        return
    fi
    words=$("$1" "${command[@]}" --help 2>/dev/null | grep -oP "$pattern" | tr '|' ' ')
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _warpfit warpfit
