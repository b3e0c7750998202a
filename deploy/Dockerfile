# From the repository's root: docker build -f deploy/Dockerfile -t bayesd .
ARG BUILDER=golang:1.26
FROM ${BUILDER} AS build
ARG VERSION=devel
ENV CGO_ENABLED=0
WORKDIR /src
COPY go.mod go.sum ./
RUN ["go", "mod", "download"]
COPY api api
COPY cmd cmd
COPY examples examples
COPY internal internal
ENV GOFLAGS="-trimpath '-ldflags=-s -w -X main.version=${VERSION}'"
RUN ["go", "build", "-o", "/bayesd", "./cmd/server"]
RUN ["go", "run", "./cmd/notices", "/THIRD-PARTY-NOTICES.txt"]

FROM scratch
COPY --from=build /bayesd /THIRD-PARTY-NOTICES.txt /
USER 65532:65532
ENV BAYESD_ADDR=:8080
EXPOSE 8080
ENTRYPOINT ["/bayesd"]
