# Any image with glibc, CA certificates, and Python 3.11 or later with venv. The CEL library has no
# wheel for musl, which rules out Alpine.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY constraints.txt ./
RUN python3 -m venv /tools && /tools/bin/pip install --constraint constraints.txt hatchling
COPY pyproject.toml README.md ./
COPY crds crds
COPY charts charts
COPY controller controller
RUN /tools/bin/hatchling build --target wheel \
 && python3 -m venv --without-pip /opt/intentctl \
 && /tools/bin/pip --python /opt/intentctl/bin/python install \
      --only-binary :all: --constraint constraints.txt "$(echo dist/*.whl)[all]"

FROM ${BASE}
LABEL org.opencontainers.image.title="intent-controller"
COPY --from=build /opt/intentctl /opt/intentctl
# kopf asks for the user's name, and this id, or one that a platform assigns, is not in /etc/passwd.
ENV USER=intentctl PATH=/opt/intentctl/bin:/usr/local/bin:/usr/bin:/bin
# A number, so that the kubelet can check runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["intentctl"]
CMD ["run"]
