# From the repository's root: docker build --file deploy/Dockerfile --tag pegboard .

FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY proto proto
COPY engine engine
COPY server server
COPY clients/python clients/python
RUN python -m venv /opt/pegboard \
    && /opt/pegboard/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/pegboard /opt/pegboard
COPY deploy/healthcheck.py /opt/pegboard/healthcheck.py
RUN install -d -o 10001 -g 10001 /data
USER 10001:10001
# Without PEGBOARD_STORE, games are kept in SQLite in /data.
ENV PATH=/opt/pegboard/bin:$PATH \
    PEGBOARD_HOME=/data \
    PEGBOARD_HOST=0.0.0.0 \
    PEGBOARD_LOG_FORMAT=json
VOLUME /data
EXPOSE 50051 50052
HEALTHCHECK --interval=10s --start-period=20s CMD ["python", "/opt/pegboard/healthcheck.py"]
ENTRYPOINT ["pegboard-server"]
