# One image for the driver and for CPU and GPU workers. torch's wheels bring the CUDA libraries.
FROM python:3.11-slim

# Ray's autoscaler needs ssh and rsync, KubeRay's probes wget, and DeepSpeed a compiler.
# Tesseract's data lets MuPDF read scans in Cyrillic.
RUN apt-get update \
    && apt-get install -y --no-install-recommends g++ openssh-client rsync wget \
        tesseract-ocr-eng tesseract-ocr-rus tesseract-ocr-ukr \
    && rm -rf /var/lib/apt/lists/*

COPY . /opt/manualqa
# ray[default] adds the job server that KubeRay submits to.
RUN pip install --no-cache-dir -c /opt/manualqa/constraints.txt /opt/manualqa "ray[default]"

RUN useradd --create-home --uid 1000 manualqa
USER 1000
ENV HOME=/home/manualqa RAY_USAGE_STATS_ENABLED=0
# Ray would lower its workers' priority, and they would starve beside any other process.
ENV RAY_worker_niceness=0
WORKDIR /home/manualqa
# Without this file, a Ray head asks cloud metadata addresses where it runs. `ray up` puts its own in its place.
RUN echo '{}' > ray_bootstrap_config.yaml

# The model is part of the image, so nodes need to reach only S3.
ARG MODEL=mini
RUN manualqa fetch --model "$MODEL"

# No ENTRYPOINT: Ray's launchers run commands of their own.
CMD ["manualqa", "--help"]
