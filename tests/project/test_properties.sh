#!/usr/bin/env bash
# test_properties.sh CTEST BUILD: each test of the build must be labelled `quick` or `slow`, and have a time limit.
source "$(dirname "$0")/../packaging/common.sh"
ctest=$1

# Prints the tests that lack one of the two. CTest runs in the scratch folder, so that it leaves the logs of the
# running CTest alone. Its JSON has one value on each line, and a test's own name is indented by six spaces.
incomplete_tests() {
  "$ctest" --show-only=json-v1 | awk -F '"' '
    /^      "name" :/ { names[++count] = $4 }
    /^ +"name" :/ { property = $4 }
    property == "LABELS" && /"(quick|slow)"/ { has_label[count] = 1 }
    property == "TIMEOUT" && /"value" : [1-9]/ { has_limit[count] = 1 }
    END {
      if (count == 0) print "there are no tests"
      for (test = 1; test <= count; ++test) if (!has_label[test] || !has_limit[test]) print names[test]
    }'
}

cat >CTestTestfile.cmake <<'END'
foreach(name complete no_label no_limit)
  add_test(${name} true)
endforeach()
set_tests_properties(complete no_limit PROPERTIES LABELS quick)
set_tests_properties(complete no_label PROPERTIES TIMEOUT 10)
END
expect_equal $'no_label\nno_limit' "$(incomplete_tests)"

echo "subdirs([[$2]])" >CTestTestfile.cmake
incomplete=$(incomplete_tests)
[[ -z $incomplete ]] || fail "declare these tests with the functions of cmake/Testing.cmake: $incomplete"
