# One image for every OMoS process. From the repository's root:
#   docker build -f deploy/Dockerfile -t omos:local .
#   docker build -f deploy/Dockerfile -t omos-cuda:local --build-arg TORCH=cuda .
# Serving on a CPU needs no torch. TORCH=cpu adds it for `omos train`, and TORCH=cuda for a GPU too.
# That needs NVIDIA's driver 580 and a card from Turing on; TORCH=cuda12 is for older ones.
ARG TORCH=none

FROM python:3.11-slim-bookworm AS python
ENV PATH=/opt/omos/bin:$PATH

FROM python AS environment
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/omos
WORKDIR /source
COPY constraints.txt ./

FROM environment AS torch-none
ENV EXTRAS=cluster

FROM environment AS torch-cpu
ENV EXTRAS=cluster,train
RUN pip install --constraint constraints.txt --no-deps \
    --index-url https://download.pytorch.org/whl/cpu torch

# PyPI's build brings the CUDA libraries; the host supplies only the driver.
FROM environment AS torch-cuda
ENV EXTRAS=cluster,gpu,train
RUN pip install --constraint constraints.txt torch

FROM environment AS torch-cuda12
ENV EXTRAS=cluster,gpu,train
RUN pip install --constraint constraints.txt --no-deps \
    --index-url https://download.pytorch.org/whl/cu126 torch

FROM torch-${TORCH} AS build
COPY pyproject.toml README.md LICENSE ./
COPY services services
RUN pip install --constraint constraints.txt ".[$EXTRAS]" && pip check

FROM python AS host-none
FROM python AS host-cpu
# With too old a driver, NVIDIA's container runtime then refuses to start, and says why.
FROM python AS host-cuda
ENV NVIDIA_REQUIRE_CUDA="cuda>=13.0"
FROM python AS host-cuda12
ENV NVIDIA_REQUIRE_CUDA="cuda>=12.0"

FROM host-${TORCH}
# Process 1 ignores signals that it has no handler for, and must reap the translator's child.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini tesseract-ocr tesseract-ocr-deu \
    && rm -r /var/lib/apt/lists/* \
    && groupadd --gid 10001 omos \
    && useradd --uid 10001 --gid omos --no-create-home --home-dir /tmp omos \
    && install -d -o omos -g omos /data /cache /models
COPY --from=build /opt/omos /opt/omos
# These folders and /tmp are all that OMoS writes to.
ENV OMOS_DATA_DIR=/data \
    OMOS_CACHE_DIR=/cache \
    HF_HOME=/models \
    HOME=/tmp \
    HF_HUB_DISABLE_TELEMETRY=1 \
    HF_HUB_DISABLE_PROGRESS_BARS=1 \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    PYTHONUNBUFFERED=1
USER 10001:10001
EXPOSE 8000 8001
ENTRYPOINT ["tini", "--", "omos"]
CMD ["serve", "--host", "0.0.0.0"]
