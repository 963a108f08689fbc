# The library that `warpfit record` has CUDA load. It needs CUPTI's headers, and links none of CUDA.
TOOLKIT_INCLUDES := $(patsubst -isystem%,%,$(filter -isystem%,$(TOOLKIT)))
CUPTI_HEADER := $(if $(TOOLKIT),$(firstword $(wildcard $(addsuffix /cupti_activity.h, \
	$(TOOLKIT_INCLUDES) $(dir $(realpath $(NVCC)))../extras/CUPTI/include /usr/include))))
CUPTI_CPPFLAGS := $(TOOLKIT_INCLUDES:%=-isystem%) \
	$(addprefix -isystem,$(filter-out /usr/include/,$(dir $(CUPTI_HEADER))))
RECORDER := $(if $(CUPTI_HEADER),$(BUILD)/warpfit-recorder.so)
RECORDER_OBJECTS := $(call objects,$(call sources,recorder))

$(RECORDER_OBJECTS): override CPPFLAGS += $(CUPTI_CPPFLAGS)
$(RECORDER_OBJECTS): override CFLAGS += -fPIC -fvisibility=hidden

# Its thread and its exit handler outlast any dlclose.
$(BUILD)/warpfit-recorder.so: $(RECORDER_OBJECTS)
	$(CC) $(CFLAGS) -shared -Wl,-z,nodelete $^ -ldl -o $@
