# `make install` and `make uninstall`. Neither starts or stops a service, or touches a database.
.PHONY: install uninstall

PREFIX ?= /usr/local
INSTALLED_BIN = $(DESTDIR)$(PREFIX)/bin
INSTALLED_MANUAL = $(DESTDIR)$(PREFIX)/share/doc/warpfit
INSTALLED_UNIT = $(DESTDIR)$(PREFIX)/lib/systemd/system/warpfit.service

# sudo may take nvcc off the PATH, so a worker that was built before counts too.
INSTALLED_WORKER = $(or $(WORKER),$(wildcard $(BUILD)/warpfit-gpu))

install: $(PROGRAMS) $(if $(INSTALLED_WORKER),,explain-no-worker)
	install -D -t '$(INSTALLED_BIN)' $(BUILD)/warpfit $(INSTALLED_WORKER)
	scripts/copy-manual.sh '$(INSTALLED_MANUAL)'
	sed 's|/usr/local/bin/|$(PREFIX)/bin/|' scripts/deploy/warpfit.service | \
		install -D -m 644 /dev/stdin '$(INSTALLED_UNIT)'

uninstall:
	rm -f '$(INSTALLED_BIN)/warpfit' '$(INSTALLED_BIN)/warpfit-gpu' '$(INSTALLED_UNIT)'
	rm -rf '$(INSTALLED_MANUAL)'
