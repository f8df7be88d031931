# shellcheck shell=sh disable=SC2154
# Shared by the commands beside it, which set `home` first. Sets `jdk`, `lib` and `libraries`.
# It runs before every rank, so the usual path starts no other process.

fail() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
  exit 1
}

# Sets `jdk` and `jdk_version` if the directory holds Java 25 or later.
try_jdk() {
  [ -x "$1/bin/java" ] && [ -r "$1/release" ] || return 1
  while IFS='="' read -r key _ jdk_version _; do
    if [ "$key" = JAVA_VERSION ] && [ "${jdk_version%%[!0-9]*}" -ge 25 ]; then
      jdk=$1
      return 0
    fi
  done <"$1/release"
  return 1
}

find_jdk() {
  try_jdk "${CASEMENT_JAVA_HOME:-}" || try_jdk "${JAVA_HOME:-}" && return
  for candidate in /usr/lib/jvm/*25* /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    try_jdk "$candidate" && return
  done
  candidate=$(command -v java) && candidate=$(readlink -f "$candidate") && try_jdk "${candidate%/bin/java}" && return
  fail "cannot find JDK 25 or later on $(uname -n). Install one (https://adoptium.net) or set JAVA_HOME."
}

# The archive is the last thing that the build writes. A deleted source shows in the time of its directory.
is_stale() {
  for archive in "$home"/casement/target/*.tar.gz; do
    [ -f "$archive" ] && [ -d "$lib" ] && [ -z "$(
      cd "$home" && find pom.xml casement/pom.xml casement/src mpi-core/pom.xml mpi-core/src/main mpirun/pom.xml \
        mpirun/src/main osc-*/pom.xml osc-*/src/main -newer "$archive" -print -quit
    )" ] && return 1
  done
  return 0
}

build() (
  command -v mvn >/dev/null || fail "building Casement in $home needs Maven, and there is no mvn on the PATH"
  mkdir -p "$home/target" && exec 9>"$home/target/build.lock" || exit
  # Another launcher may have started many ranks at once. One builds, and the others find the work done.
  if command -v flock >/dev/null; then flock 9; fi
  is_stale || exit 0
  rm -rf "$lib" "$home"/casement/target/*.tar.gz
  cd "$home" && JAVA_HOME=$jdk mvn --batch-mode --quiet -Dquick -Dmaven.test.skip -pl casement -am package \
    </dev/null >target/build.log 2>&1 9>&- && exit 0
  cat target/build.log >&2
  fail "cannot build Casement in $home"
)

find_jdk
if [ -f "$home/pom.xml" ]; then
  lib=$home/casement/target/runtime/lib
  # A rank of mpirun's must use the same jars as its launcher, which has just checked them.
  if [ -z "${CASEMENT_PMI_SOCKET:-}" ] && is_stale; then build || exit; fi
else
  lib=$home/lib
fi

# JVM options that reach every JVM through the environment.
# shellcheck disable=SC2034
ambient_options=${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-}

libraries=
for jar in "$lib"/*.jar; do libraries=${libraries:+$libraries:}$jar; done

# With no locale at all, as under ssh or cron, Java would lose every character beyond ASCII in arguments and output.
[ -n "${LC_ALL:-}${LC_CTYPE:-}${LANG:-}" ] || export LC_CTYPE=C.UTF-8
