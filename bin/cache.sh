# shellcheck shell=sh disable=SC2154
# The AOT caches that shorten the start of the launcher and of ranks. Sourced after common.sh.
# They are only ever an aid: the JVM checks a cache against its jars, its options and itself, and ignores a wrong one.

if [ -f "$home/pom.xml" ]; then
  cache_root=$home/casement/target/cache
  cache=$cache_root$jdk
else
  cache_root=${XDG_CACHE_HOME:-${HOME:-}/.cache}/casement
  cache=$cache_root$home$jdk
fi

# Recorded profiles would steer the JIT by the training run, and cached machine code might not suit another host's CPU.
cache_options='-XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining -XX:-AOTReplayTraining -XX:-AOTAdapterCaching'
cache_options="$cache_options -Xlog:aot=off -Xlog:cds=off"

caching_is_on() {
  [ "${CASEMENT_STARTUP_CACHE:-1}" != 0 ] && [ -z "$ambient_options" ]
}

# Each stamp has the time of the file that the caches were made from. Unpacking an archive can move a time backwards.
# shellcheck disable=SC3013 # every sh has -nt and -ot
cache_is_current() {
  for source in "$lib"/*.jar "$lib"/launcher/*.jar "$lib/jvm.options" "$jdk/lib/modules"; do
    stamp=$cache/${source##*/}.stamp
    [ -f "$stamp" ] && ! [ "$source" -nt "$stamp" ] && ! [ "$source" -ot "$stamp" ] || return 1
  done
}

# Runs a small job that records both caches. The arguments are the launcher's JVM options.
make_cache() (
  umask 077
  mkdir -p "$cache" && cd "$cache" && exec 9>lock >log 2>&1 </dev/null || exit
  if command -v flock; then flock -n 9 || exit; fi
  trap 'rm -f "$cache"/*.$$ "$cache"/*.$$.config' EXIT
  trap exit HUP INT TERM
  # Caches of earlier jars, and of installations that have not been used for a month.
  rm -f ./*.stamp ./*.aot
  find "$cache_root" -type f \( -name '*.aot' -o -name '*.stamp' \) -atime +30 -exec rm -f {} +

  # shellcheck disable=SC2086 # the options are separate words
  env -i PATH="$PATH" LC_ALL=C.UTF-8 "$jdk/bin/java" $cache_options -XX:AOTCacheOutput=launcher.$$ "$@" \
    casement.launcher.Mpirun --simulate-nodes 2 \
    -n 1 "$jdk/bin/java" @"$lib/jvm.options" $cache_options -XX:AOTCacheOutput=rank.$$ -cp "$libraries" \
    casement.startup.Training : -n 2 java casement.startup.Training 9>&- &&
    mv launcher.$$ launcher.aot && mv rank.$$ rank.aot

  # Stamped even after a failure, which would otherwise slow down every start.
  for source in "$lib"/*.jar "$lib"/launcher/*.jar "$lib/jvm.options" "$jdk/lib/modules"; do
    touch -m -r "$source" "${source##*/}.stamp"
  done
) 2>/dev/null
