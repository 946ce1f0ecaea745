package offcut.lang.c.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CProgramTextTest {
  @ParameterizedTest
  @CsvSource({"__global__, __syncthreads(); d[0] = d[1];", "static, ;"})
  void onlyAKernelsRaceIsRepairedByABarrier(String specifier, String repaired) {
    Source source = Source.of(specifier + " void f(int *d) {\nd[1] = 1;\nd[0] = d[1];\n}\n");
    Finding race = new Finding(Defect.RACE, "", "", List.of(), 0);

    Source first = source.apply(new CProgramText().repairs(source, race, 3).get(0));

    assertEquals(repaired, first.text().lines().toList().get(2));
  }
}
