FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY internal internal
RUN CGO_ENABLED=0 go build -ldflags='-s -w' -o /out/usr/local/bin/ ./cmd/guardproof \
 && install -D -t /out/etc/ssl/certs /etc/ssl/certs/ca-certificates.crt \
 && install -d -m 1777 /out/tmp \
 && install -d -m 0700 /data

# It writes only to /data and /tmp, so the rest can be read-only.
FROM scratch
COPY --from=build /out/ /
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
ENV HOME=/data PATH=/usr/local/bin
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["guardproof"]
CMD ["serve", "--listen", "0.0.0.0:8000"]
