package offcut.toolchain.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TestStyleTest {
  @Test
  void anUndefinedOrNullAddressBecomesAParameter() {
    assertEquals(
        """
        define void @f(ptr addrspace(1) %address0, ptr %address1, i32 %n) {
          %a = load ptr, ptr addrspace(1) %address0, align 8
          store ptr null, ptr %address1, align 8
          ret void
        }
        """,
        TestStyle.withRealAddresses(
            """
            define void @f(i32 %n) {
              %a = load ptr, ptr addrspace(1) undef, align 8
              store ptr null, ptr null, align 8
              ret void
            }
            """));
  }
}
