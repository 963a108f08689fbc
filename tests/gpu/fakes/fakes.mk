# The real worker with runtime.c in front of CUDA's runtime, which no fake driver could satisfy.
$(BUILD)/fakes/warpfit-gpu: $(BUILD)/obj/tests/gpu/fakes/runtime.o $(GPU_OBJECTS) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--allow-multiple-definition $^ $(CORE_LIBS) $(GPU_LIBS) -o $@

$(BUILD)/tests/unit/worker_runs_test: | $(if $(WORKER),$(BUILD)/fakes/warpfit-gpu \
	$(BUILD)/fakes/libcuda.so.1 $(BUILD)/fakes/libnvidia-ml.so.1)
