package io.ttcensus.census.model.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExactTest {
    private final Random random = new Random(1);

    @Test
    void aQuotientIsTheNearestDoubleAtAnySize() {
        for (int i = 0; i < 5000; i++) {
            BigInteger size = new BigInteger(random.nextInt(300), random);
            BigInteger numerator = random.nextBoolean() ? size : size.negate();
            BigInteger denominator = new BigInteger(random.nextInt(300), random).add(BigInteger.ONE);

            assertThat(Quotient.nearest(numerator, denominator))
                    .isEqualTo(new BigDecimal(numerator)
                            .divide(new BigDecimal(denominator), new MathContext(200))
                            .doubleValue());
        }
    }

    @Test
    void aTieGoesToEvenAndTheLeastRemainderBreaksIt() {
        BigInteger scale = BigInteger.TEN.pow(40);
        BigInteger tie = BigInteger.valueOf((1L << 53) + 1).multiply(scale);

        assertThat(Quotient.nearest(tie, scale)).isEqualTo(0x1p53);
        assertThat(Quotient.nearest(tie.add(BigInteger.ONE), scale)).isEqualTo(0x1p53 + 2);
    }
}
