/* Reading a pasted log, profile, device report or error. Nothing of it is stored. */
#pragma once

#include "daemon/http/http.h"

bool paste_post(struct http_call *call);
