#!/bin/sh
# Runs Maven: the installed one when it is new enough, else a pinned release from Apache's archive.
set -eu

minimum=3.8.7
version=3.9.11
sha512=bcfe4fe305c962ace56ac7b5fc7a08b87d5abd8b7e89027ab251069faebee516b0ded8961445d6d91ec1985dfe30f8153268843c89aa392733d1a3ec956c9978
url="https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz"
home="${XDG_CACHE_HOME:-$HOME/.cache}/tine/apache-maven-$version"

fail() {
  echo "mvnw: $1" >&2
  exit 1
}

new_enough() {
  installed=$(mvn --batch-mode --version 2>/dev/null | sed -n 's/.*Apache Maven \([0-9.]*\).*/\1/p')
  [ -n "$installed" ] &&
    [ "$(printf '%s\n' "$minimum" "$installed" | sort -t. -k1,1n -k2,2n -k3,3n | head -n 1)" = "$minimum" ]
}

download() {
  echo "mvnw: downloading Maven $version" >&2
  mkdir -p "$(dirname "$home")"
  work=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  curl -fsSL "$url" -o "$work/maven.tar.gz" ||
    fail "could not download $url. Install Maven $minimum or later and run this again."
  actual=$( (sha512sum || shasum -a 512) <"$work/maven.tar.gz" 2>/dev/null | cut -d' ' -f1)
  [ "$actual" = "$sha512" ] || fail "the download from $url has the wrong checksum."
  tar -xzf "$work/maven.tar.gz" -C "$work"
  [ -d "$home" ] || mv "$work/apache-maven-$version" "$home"
  rm -rf "$work"
}

command -v "${JAVA_HOME:+$JAVA_HOME/bin/}javac" >/dev/null ||
  fail "no JDK found. Install JDK 17 or later, or set JAVA_HOME."

if new_enough; then
  exec mvn "$@"
fi
[ -x "$home/bin/mvn" ] || download
exec "$home/bin/mvn" "$@"
