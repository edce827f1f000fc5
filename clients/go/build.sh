#!/bin/sh
# Usage: clients/go/build.sh PROGRAM
#
# Check and build the bot with Debian's copy of Go's gRPC, so that no module is downloaded.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")

# Left to choose, apt takes protobuf 1.3, with which the bot builds and then panics.
packages="golang-google-grpc-dev golang-github-golang-protobuf-1-5-dev"

install_packages() {
    sudo=
    [ "$(id -u)" = 0 ] || sudo="sudo -n"
    $sudo apt-get update -qq &&
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $packages
}

if ! { dpkg -s $packages || install_packages; } >/dev/null 2>&1; then
    echo "This needs Debian's $packages. Install them, or build with Go modules," \
        "as $here/README.md describes." >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pegboard proto "$work/src/lowball" >/dev/null
cp "$here/bot.go" "$work/src/lowball"
cd "$work/src/lowball"
buf generate

export GO111MODULE=off GOPATH="$work:/usr/share/gocode" CGO_ENABLED=0 GOFLAGS=-trimpath
"$(go env GOROOT)/bin/gofmt" bot.go | diff -u bot.go -
go vet .
go build -o "$program" .
