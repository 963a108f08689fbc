/* Keeps the GPU busy until its clock has left its idle state, which is slow on a laptop. */
#pragma once

#include "worker/findings/warm_up.h"
#include "worker/probe.h"

bool warm_up_run(const struct probe *probe, struct warm_up *warm_up);
