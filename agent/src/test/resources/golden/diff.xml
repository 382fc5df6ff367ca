<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<testsuites errors="0" failures="2" name="ttcensus diff" skipped="0" tests="2">
    <testsuite errors="0" failures="2" name="llama" skipped="0" tests="2">
        <testcase classname="llama" name="total">
            <failure message="The ops take 5.601 ms, up from 4.001 ms (+40.0%), led by replays of gdn (+2.000 ms, most in gdn/conv/256)." type="regression">The ops take 5.601 ms, up from 4.001 ms (+40.0%), led by replays of gdn (+2.000 ms, most in gdn/conv/256).</failure>
            <system-out>The ops take 5.601 ms, up from 4.001 ms (+40.0%), led by replays of gdn (+2.000 ms, most in gdn/conv/256).</system-out>
        </testcase>
        <testcase classname="llama" name="gdn">
            <failure message="gdn: 1.000 ms to 1.200 ms (+20.0%)" type="regression">gdn: 1.000 ms to 1.200 ms (+20.0%)
gdn/conv/256: 1.000 ms to 1.200 ms (+20.0%)</failure>
            <system-out>gdn: 1.000 ms to 1.200 ms (+20.0%)
gdn/conv/256: 1.000 ms to 1.200 ms (+20.0%)</system-out>
        </testcase>
        <system-out>FAIL: a regression in the total, gdn.</system-out>
        <system-err/>
    </testsuite>
</testsuites>
