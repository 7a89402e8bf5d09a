# The context is a folder that holds a statically linked `raygate`. See README.md beside this file.
FROM scratch
COPY raygate /raygate
# kustomize and kpt run functions as `--user nobody`, which must exist by name.
COPY passwd /etc/passwd
USER nobody
ENTRYPOINT ["/raygate"]
