package io.ttcensus.census.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            eltwise,render-widen,render-narrow | eltwise       | true
            eltwise,render-widen,render-narrow | render-widen  | true
            eltwise,render-widen,render-narrow | render-narrow | true
            eltwise,render-widen,render-narrow | gdn           | false
            eltwise,render-widen,render-narrow | render        | false
            eltwise,render-widen,render-narrow | wise          | false
            render                             | render-widen  | false
            eltwise,                           | eltwise       | true
            ,eltwise                           | eltwise       | true
            ,eltwise                           | ''            | false
            ''                                 | gdn           | true
            ,                                  | gdn           | false
            ' , '                              | gdn           | false
            ' '                                | gdn           | false
            """)
    void aListTakesWholeExactNames(String list, String name, boolean taken) {
        assertThat(NameList.parse(list).takes(name, 255)).isEqualTo(taken);
    }

    @Test
    void anElementThatMatchesNothingIsReportedWithItsLikelyCause() {
        NameList list = NameList.parse("reduce, gdn,Eltwise,render,head_norm,topk, ,eltwize,rendr-wide,gelu");

        assertThat(list.unmatched(List.of("reduce", "gdn", "eltwise", "render-widen", "head-norm"), 63))
                .map(unmatched -> unmatched.name() + ": " + unmatched.cause())
                .containsExactly(
                        " gdn: it has a space; write \"gdn\"",
                        "Eltwise: capitals matter; write \"eltwise\"",
                        "render: names match whole; write \"render-widen\"",
                        "head_norm: it is spelled differently; write \"head-norm\"",
                        "topk: no family of that name has run",
                        "eltwize: the nearest family seen is \"eltwise\"",
                        "rendr-wide: the nearest family seen is \"render-widen\"",
                        "gelu: no family of that name has run");
    }

    @Test
    void theNearestOfSeveralNearFamiliesIsNamed() {
        assertThat(NameList.parse("matmul-x12").unmatched(List.of("matmul-a34", "matmul-b12", "matmul-c13"), 255))
                .singleElement()
                .extracting(NameList.Unmatched::cause)
                .asString()
                .endsWith("\"matmul-b12\"");
    }

    @Test
    void anElementMatchesItsFamilyAfterTheCut() {
        assertThat(NameList.parse("render-widen").unmatched(List.of("render"), 6))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"aé€😀, 4, aé", "aé€😀, 6, aé€", "aé€😀, 9, aé€", "aé€😀, 10, aé€😀", "'', 4, -"})
    void aCutSplitsNoCharacter(String name, int bytes, String cut) {
        assertThat(Names.cut(name, bytes)).isEqualTo(cut);
    }

    @Test
    void controlCharactersAreSpelledOut() {
        assertThat(Names.printable("a\nb\033[2Jµ")).isEqualTo("a\\nb\\u001b[2Jµ");
    }
}
