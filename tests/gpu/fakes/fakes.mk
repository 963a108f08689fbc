# The real worker with runtime.c in front of CUDA's runtime, which no fake driver could satisfy.
$(BUILD)/fakes/warpfit-gpu: $(BUILD)/obj/tests/gpu/fakes/runtime.o $(GPU_OBJECTS) $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--allow-multiple-definition $^ $(CORE_LIBS) $(GPU_LIBS) -o $@

$(BUILD)/tests/unit/worker_runs_test: | $(if $(WORKER),$(BUILD)/fakes/warpfit-gpu \
	$(BUILD)/fakes/libcuda.so.1 $(BUILD)/fakes/libnvidia-ml.so.1)

# A libcupti that makes the records it is told to, and a program that tells it.
.PHONY: fake-cupti
fake-cupti: $(if $(RECORDER),$(BUILD)/fakes/libcupti.so.13 $(BUILD)/fakes/cuda-program)

$(BUILD)/fakes/libcupti.so.13: tests/gpu/fakes/cupti/library.c
	@mkdir -p $(@D)
	$(CC) $(CUPTI_CPPFLAGS) $(CFLAGS) -shared -fPIC -Wl,-soname,$(@F) $< -o $@

$(BUILD)/fakes/cuda-program: tests/gpu/fakes/cupti/program.c
	@mkdir -p $(@D)
	$(CC) -D_GNU_SOURCE $(CUPTI_CPPFLAGS) $(CFLAGS) $< -ldl -o $@

$(BUILD)/recorded: tests/gpu/recorded.cu
	$(NVCC) $(NVCCFLAGS) -Wno-deprecated-gpu-targets -c $< -o $@.o
	$(CC) $@.o $(GPU_LIBS) -lstdc++ -o $@
