#!/bin/bash
# Runs the test files given as arguments in each of $VARIANTS, $JOBS at a time, and adds up their results. Those
# in $NOT_UNDER_ASAN are left out of that build.
#
# A test starts in the project's root, and finds in its environment:
#   SKULK_BUILD  the folder of the build under test
#   SKULK_LUA    an interpreter that can load that build's module
#   TMPDIR       an empty folder of its own, which is removed afterwards
set -u

# Runs one file in one build. It prints TAP: a line for each test, which starts with "ok" or "not ok".
run_file() {
    local variant=$1 file=$2 reports=$3 options=()
    export SKULK_BUILD=build SKULK_LUA=lua5.4
    if [ "$variant" != plain ]; then
        SKULK_BUILD=build/$variant SKULK_LUA=$PWD/build/$variant/tests/lua5.4
        options+=(--exclude-tags=plain)
    fi
    [ -z "$SKULK_TEST_NAME" ] || options+=("--filter=$(sed 's/[[:punct:]]/%&/g' <<<"$SKULK_TEST_NAME")")
    # A sanitizer's own status is 1, which tests expect of the command; and they may not read its messages.
    local loud=exitcode=99:log_path=$reports
    export CMOCKA_MESSAGE_OUTPUT=TAP UBSAN_OPTIONS=print_stacktrace=1:$loud
    export ASAN_OPTIONS=allocator_may_return_null=1:hard_rss_limit_mb=4096${ASAN_OPTIONS:+:$ASAN_OPTIONS}:$loud
    export LUA_CPATH="$PWD/$SKULK_BUILD/?.so;;" LUA_PATH="$PWD/?.lua;;"
    unset MAKEFLAGS MAKELEVEL MFLAGS T VARIANTS
    case $file in
    *.c) set -- ${RUNNER:-} "$SKULK_BUILD/${file%.c}${SUFFIX:-}" ;;
    *) set -- "$SKULK_LUA" "$(command -v busted)" --output=TAP "${options[@]}" "$file" ;;
    esac
    timeout --kill-after=5 "${SKULK_TEST_SECONDS:-300}" "$@" </dev/null
}

# Says what is wrong with a run besides its failed tests. A crash or a time-out shows in the status alone.
other_fault() {
    local variant=$1 folder=$2 status=$3 count=$4
    if grep -qsE 'ERROR|runtime error|rss limit' "$folder"/sanitizer.*; then
        echo "a sanitizer has a report"
    elif [ "$status" != 0 ]; then
        echo "exit status $status$([ "$status" != 124 ] || echo ': out of time')"
    elif [ -n "$SKULK_TEST_NAME" ]; then
        return
    elif [ "$count" != "$(awk -F '[.][.]' '/^1[.][.][0-9]+\r?$/ { sum += $2; seen = 1 } END { if (seen) print sum }' "$folder/log")" ]; then
        echo "it ended before its last test"
    elif [ "$count" = 0 ] && [ "$variant" = plain ]; then
        echo "it has no test"
    fi
}

run_and_report() {
    local variant=$1 file=$2 folder status passed failed skipped fault skip='^(not )?ok .*# SKIP'
    folder=$(mktemp -d "$results/XXXXXX")
    mkdir "$folder/tmp"
    SECONDS=0
    (TMPDIR=$folder/tmp run_file "$variant" "$file" "$folder/sanitizer") >"$folder/log" 2>&1
    status=$?
    skipped=$(grep -acE "$skip" "$folder/log")
    passed=$(grep -avE "$skip" "$folder/log" | grep -ac '^ok [0-9]')
    failed=$(grep -avE "$skip" "$folder/log" | grep -ac '^not ok [0-9]')
    fault=$(other_fault "$variant" "$folder" $status $((passed + failed + skipped)))
    [ -z "$fault" ] || [ "$failed" != 0 ] || failed=1
    echo "$passed $failed $skipped" >"$folder/counts"
    [ $((passed + failed + skipped)) != 0 ] || return 0
    {
        printf '%-4s %-5s %-48s %3d tests %3d s\n' "$([ "$failed" = 0 ] && echo ok || echo FAIL)" \
            "$variant" "$file" $((passed + failed)) $SECONDS
        if [ "$failed" != 0 ]; then
            grep -av '^ok [0-9]' "$folder/log" | head -n 200
            cat "$folder"/sanitizer.* 2>/dev/null | head -n 100
            echo "$fault"
        else
            grep -aE "$skip" "$folder/log" | sed -E 's/.*# SKIP */skipped: /'
        fi | sed 's/^/        /'
    } >"$folder/report"
    cat "$folder/report"
}

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
export results SKULK_TEST_NAME=${SKULK_TEST_NAME:-}
export -f run_file other_fault run_and_report

[ -d ../shared/data ] || echo "../shared is not there, so the tests on real game levels are skipped."
for file; do
    for variant in ${VARIANTS:-plain}; do
        [[ $variant == asan && " ${NOT_UNDER_ASAN:-} " == *" $file "* ]] || echo "$variant $file"
    done
done | xargs -r -P "${JOBS:-2}" -L 1 bash -c 'run_and_report "$@"' run || exit

cat "$results"/*/counts 2>/dev/null | awk '
    { passed += $1; failed += $2; skipped += $3 }
    END {
        if (passed + failed + skipped == 0) print "No test has such a file or name."
        printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
        exit failed > 0 || passed + skipped == 0
    }'
