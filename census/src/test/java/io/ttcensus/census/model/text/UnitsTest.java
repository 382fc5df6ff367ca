package io.ttcensus.census.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            738.2e-6    | 738.2 µs
            4502e-6     | 4.502 ms
            0.00099996  | 1.000 ms
            60e-6       | 60.00 µs
            -1.238e-7   | -123.8 ns
            2.3585e-10  | 235.9 ps
            123456.7    | 123,500 s
            0           | 0
            """)
    void aTimeHasFourDigitsInTheUnitThatSuitsIt(double seconds, String text) {
        assertThat(Units.time(seconds)).isEqualTo(text);
    }
}
