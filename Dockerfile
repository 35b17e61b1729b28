# The image holds the tarball, whose librdkafka can manage broker users and sign in by SCRAM.
FROM debian:12-slim AS build
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates make
WORKDIR /src
COPY . .
RUN make tarball \
 && mkdir /opt/tenet \
 && tar -xf dist/tenet*.tar.gz -C /opt/tenet --strip-components 1 --no-same-owner

FROM debian:12-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --home-dir /var/lib/tenet --shell /usr/sbin/nologin tenet \
 && install -d -o tenet -g tenet -m 0700 /var/lib/tenet \
 && ln -s /opt/tenet/bin/tenet /usr/local/bin/tenet
COPY --from=build /opt/tenet /opt/tenet
USER 10001:10001
ENV TENET_LISTEN=0.0.0.0:8081
ENV TENET_DATA=/var/lib/tenet
ENV SASL_PATH=/opt/tenet/lib/tenet/sasl2
VOLUME /var/lib/tenet
EXPOSE 8081
# The port speaks HTTPS or plain HTTP, and its certificate may name any host.
HEALTHCHECK --interval=10s --start-period=60s \
  CMD curl -fsk --noproxy '*' https://127.0.0.1:8081/health/ready \
   || curl -fs --noproxy '*' http://127.0.0.1:8081/health/ready
ENTRYPOINT ["tenet"]
CMD ["serve", "--auth", "--tls"]
