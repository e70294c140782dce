FROM python:3.15-slim AS build
RUN pip install --no-cache-dir uv
COPY . /source
WORKDIR /source
RUN UV_PROJECT_ENVIRONMENT=/opt/minijudge uv sync --locked --no-default-groups --no-editable --compile-bytecode

FROM python:3.15-slim
# Figures as PDF and PNG need a font for each script.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 1000 --create-home minijudge && install -d -o minijudge -m 700 /data
COPY --from=build /opt/minijudge /opt/minijudge
# The models are compiled for the processor that runs them, so that happens at the first start and is kept in /data.
ENV PATH=/opt/minijudge/bin:$PATH MINIJUDGE_DATA_DIR=/data XDG_CACHE_HOME=/data/cache PYTHONUNBUFFERED=1
USER minijudge
WORKDIR /home/minijudge
VOLUME /data
EXPOSE 8000
CMD ["minijudge", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
