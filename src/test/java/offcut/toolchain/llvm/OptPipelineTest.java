package offcut.toolchain.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class OptPipelineTest {
  @Test
  void anAdaptorGoesWithItsLastPass() {
    String pipeline =
        "verify,function<eager-inv>(sroa<modify-cfg>,loop(licm,indvars)),cgscc(inline)";
    assertEquals(
        "function<eager-inv>(loop(indvars))",
        OptPipeline.only(List.of(pipeline.indexOf("indvars")), pipeline));
    assertEquals(
        "verify,cgscc(inline)", OptPipeline.only(List.of(0, pipeline.indexOf("inline")), pipeline));
  }
}
