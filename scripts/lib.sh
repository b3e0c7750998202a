# shellcheck shell=bash
# Sourced by the scripts beside it, which then run from the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# need PROGRAM PACKAGE
need() {
	command -v "$1" >/dev/null || die "$1 is not on PATH: install $2"
}

# await PID LOG COMMAND... retries the command for a minute, while the process lives.
await() {
	local pid=$1 log=$2 deadline=$((SECONDS + 60))
	shift 2
	until "$@" >/dev/null 2>&1; do
		if ! kill -0 "$pid" 2>/dev/null || ((SECONDS > deadline)); then
			tail -n 20 "$log" >&2
			die "${log##*/}: the process did not become ready"
		fi
		sleep 0.2
	done
}

# address PID LOG prints the URL of a server on loopback, once it has logged it.
address() {
	local listening='127\.0\.0\.1:[1-9][0-9]*'
	await "$1" "$2" grep -q "$listening" "$2"
	echo "http://$(grep -m 1 -o "$listening" "$2" | head -n 1)"
}

# check_answer URL asks a server for a posterior that is known exactly.
check_answer() {
	local reply
	reply=$(curl -sS --noproxy '*' --max-time 10 "$1/v1/posterior/poisson" \
		-d '{"prior": {"shape": 3, "rate": 5}, "data": {"counts": 3, "exposures": 2}}')
	jq -e '.posterior | .shape == 6 and .rate == 7' <<<"$reply" >/dev/null && [[ $reply ]] ||
		die "expected Gamma(6, 7), got: $reply"
}
