FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /hub \
    -ldflags "-s -w -X github.com/fleetgen/fleetgen/internal/cli.version=$VERSION" ./cmd/hub

FROM scratch
# For members with publicly signed certificates, and for login programs.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /hub /hub
USER 65532:65532
ENTRYPOINT ["/hub"]
