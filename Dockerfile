# PostgreSQL with the extension and the CLI. BUILDER and BASE must be of one Debian release,
# and PG_MAJOR the version that it has: 15 for bookworm, 17 for trixie.
ARG BUILDER=golang:1.26-bookworm
ARG BASE=debian:bookworm-slim
ARG PG_MAJOR=15

FROM ${BUILDER} AS build
ARG PG_MAJOR
# Set this to use the package that `make package` left in dist/.
ARG PREBUILT
RUN [ -n "$PREBUILT" ] || { apt-get update && DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends make gcc libc6-dev postgresql-server-dev-$PG_MAJOR; }
WORKDIR /src
COPY . .
RUN [ -n "$PREBUILT" ] || make package PG_CONFIG=/usr/lib/postgresql/$PG_MAJOR/bin/pg_config

FROM ${BASE}
ARG PG_MAJOR
# The key that ssl-cert makes is removed, because every container would share it.
RUN mkdir -p /etc/postgresql-common/createcluster.d \
    && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.d/none.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql-$PG_MAJOR xz-utils zstd \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* /etc/ssl/private/ssl-cert-snakeoil.key \
    && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data \
    && install -d -o postgres -g postgres -m 2775 /run/postgresql \
    && mkdir /docker-entrypoint-initdb.d
COPY --from=build /src/dist/equivocal_*.deb /tmp/
RUN dpkg --install /tmp/equivocal_*.deb && rm /tmp/equivocal_*.deb
COPY packaging/entrypoint.sh /usr/local/bin/entrypoint.sh

ENV PATH=/usr/lib/postgresql/$PG_MAJOR/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 \
    PGDATA=/var/lib/postgresql/data \
    PGSERVICEFILE=/run/postgresql/service.conf \
    PGSERVICE=equivocal \
    EQUIVOCAL_DB=service=equivocal
VOLUME /var/lib/postgresql/data
EXPOSE 5432
STOPSIGNAL SIGINT
HEALTHCHECK --interval=10s --start-period=1m CMD ["pg_isready", "--quiet", "--host", "localhost"]
ENTRYPOINT ["entrypoint.sh"]
CMD ["postgres"]
