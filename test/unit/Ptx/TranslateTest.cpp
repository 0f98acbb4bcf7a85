#include "Harness.h"
#include "hipshift/Core/Resources.h"
#include <gtest/gtest.h>

using namespace hipshift::ptx;
using llvm::StringRef;

namespace {

/// Operands are written `CONSTRAINT EXPRESSION`. One with a call in it may have an effect.
Statement statement(std::string Template, std::initializer_list<StringRef> Operands = {}) {
  Statement Asm{std::move(Template)};
  for (StringRef Each : Operands) {
    const auto [Constraint, Expression] = Each.split(' ');
    Asm.Operands.push_back({Constraint.str(), Expression.str(), {}, !Expression.contains("()")});
  }
  return Asm;
}

/// The C++ on one line and without `hipshift::`, or the error.
std::string ported(const Statement &Asm) {
  llvm::Expected<Translation> New = translate(Asm);
  if (!New)
    return llvm::toString(New.takeError());
  std::string Text;
  for (StringRef Line : New->Lines) {
    Text += Text.empty() ? "" : " ";
    splitAtOperands(Line.trim(), [&](StringRef Part, std::optional<unsigned> Index) {
      Text += Part.str() + (Index ? Asm.Operands[*Index].Expression : "");
    });
  }
  for (size_t At = 0; (At = Text.find("hipshift::")) != std::string::npos;)
    Text.erase(At, StringRef("hipshift::").size());
  return Text;
}

std::string ported(std::string Template, std::initializer_list<StringRef> Operands = {}) {
  return ported(statement(std::move(Template), Operands));
}

TEST(PtxTranslate, OneInstructionIsOneAssignment) {
  EXPECT_EQ(ported("bfi.b32 %0, %1, %0, 12, 8;", {"+r x", "r y"}),
            "x = ptx::bfi<uint32_t>(y, x, 12u, 8u);");
  EXPECT_EQ(ported("mul.f32 %0, %1, %2;", {"=f d", "f a + b", "f c"}), "d = (a + b) * c;");
  EXPECT_EQ(ported("mov.u32 %0, %laneid;", {"=r id"}), "id = laneid();");
  EXPECT_EQ(ported("ld.global.nc.f32 %0, [%1+8];", {"=f v", "l p"}),
            "v = ptx::ld(ptx::at<float>(p, 8));");
}

TEST(PtxTranslate, EvaluatesEachOperandOnce) {
  EXPECT_EQ(ported("mul.f32 %0, %1, %1;", {"=f d", "f next()"}),
            "float ptx0 = 0; const float ptx1 = next(); ptx0 = ptx1 * ptx1; d = ptx0;");
  EXPECT_EQ(ported("neg.f32 %0, %0;", {"+f *next()", "r unused()"}),
            "auto &ptxOut0 = *next(); float ptx0 = ptxOut0; (void)(unused()); ptx0 = -ptx0; "
            "ptxOut0 = ptx0;");
}

TEST(PtxTranslate, FindsEveryOutputBeforeWritingAny) {
  EXPECT_NE(
      ported("mov.b64 {%0, %1}, %2;", {"=r i", "=r a[i]", "l x"}).find("auto &ptxOut1 = a[i];"),
      std::string::npos);
}

TEST(PtxTranslate, KeepsItsNamesApartFromTheOperands) {
  EXPECT_EQ(ported("{ .reg .f32 t; neg.f32 t, %1; mov.f32 %0, t; }", {"=f ptx_t", "f ptx0"}),
            "float ptx_tv2 = 0; float ptx0v = 0; const float ptx1 = ptx0; ptx_tv2 = -ptx1; ptx0v = "
            "ptx_tv2; ptx_t = ptx0v;");
}

TEST(PtxTranslate, TiedInputSharesItsOutputsRegister) {
  EXPECT_EQ(ported("not.b32 %0, %1;", {"=r d", "0 a"}),
            "uint32_t ptx0 = a; ptx0 = ~ptx0; d = ptx0;");
}

TEST(PtxTranslate, LiteralsKeepTheirBits) {
  EXPECT_EQ(ported("mov.f32 %0, 0f80000000;", {"=f d"}), "d = -0.0f;");
  EXPECT_EQ(ported("mov.f32 %0, 0fFF800000;", {"=f d"}),
            "d = __builtin_bit_cast(float, 0xff800000u);");
  EXPECT_EQ(ported("mov.s32 %0, -2147483648;", {"=r d"}), "d = int32_t(0x80000000);");
  EXPECT_EQ(ported("mov.u32 %0, 010;", {"=r d"}), "d = 8u;");
}

TEST(PtxTranslate, OrdersAccessesWithFences) {
  EXPECT_EQ(ported("st.release.sys.f32 [%0], %1;", {"l p", "f v"}),
            "__threadfence_system(); ptx::st_volatile<float>(ptx::at<float>(p), v);");
  EXPECT_EQ(ported("ld.acquire.global.cta.f32 %0, [%1];", {"=f v", "l p"}),
            "v = ptx::ld_volatile(ptx::at<float>(p)); __threadfence_block();");
  EXPECT_EQ(ported("fence.acq_rel.gpu;"), "__threadfence();");
}

TEST(PtxTranslate, NamesWhatItCannotPort) {
  const std::pair<const char *, const char *> Cases[] = {
      {"add.u32 %0, %0, 1; wgmma.fence.sync.aligned;",
       "'wgmma.fence.sync.aligned' cannot be ported: AMD GPUs have no matrix"},
      {"cp.async.bulk.tensor.2d.global.shared::cta [%0, {%0, %0}], [%0];",
       "tensor memory accelerator"},
      {"bar.red.popc.u32 %0, 1, 64, 1;", "only a barrier for the whole block"},
      {"add.u32.novel %0, %0, 1;", "'add.u32.novel' cannot be ported: it is not among"},
      {"add.u32 %0, %0;", "form of its operands"},
      {"vadd4.u32.u32.u32 %0.b0, %0, %0, %0;", "form of its operands"},
      {"vadd.u32.u32.u32 %0.h1, %0, %0, %0;", "for a result in '.h1'"},
      {"vadd.u32.u32.u32 %0.b4, %0, %0, %0;", "form of its operands"},
      {"vadd.u32.u32.u32 %0.b0, %0, %0;", "form of its operands"},
      {"vadd.u32.u32.u32 %0, %0, %0, %0;", "form of its operands"},
      {"mov.u32 %0, %%clusterid.x;", "nothing for '%clusterid.x'"},
      {"mov.u32 %0, tile;", "does not declare 'tile'"},
      {"mov.u32 %0, %7;", "'%7' is not one of"},
      {".shared .b32 tile[4];", "'.shared.b32' is not ported"},
      {"exit;", "outside a kernel's own body"},
  };
  for (auto [Template, Expected] : Cases)
    EXPECT_NE(ported(Template, {"+r x"}).find(Expected), std::string::npos)
        << ported(Template, {"+r x"});
  EXPECT_NE(ported("mov.b32 %0, %1;", {"=r x", "C text"}).find("constraint 'C'"),
            std::string::npos);
}

TEST(PtxDialect, TellsPtxFromOtherAssembly) {
  for (const char *Text :
       {"mov.u32 %0, %%smid;", "trap;", "{ .reg .pred p;", "membar.gl;", "prefetch.global.L2 [%0];",
        "@p bra.uni L; add.s32 %0, %0, 1;", "wgmma.commit_group.sync.aligned;",
        "cp.async.wait_all;", "vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;"})
    EXPECT_EQ(dialectOf({Text}, table()), Dialect::Ptx) << Text;
  for (const char *Text :
       {"rdtsc; shl $32, %%rdx", "mov %1, %0; add $1, %0", "trap", "vmax.s32 q0, q1, q2",
        "add.w r0, r1, r2", "fence.i", "cvt.s.w $f0, $f1", "ld [%o1], %fsr", "pause"})
    EXPECT_EQ(dialectOf({Text}, table()), Dialect::Other) << Text;
  EXPECT_EQ(dialectOf({"v_dot2_f32_f16 %0, %1, %2, %0"}, table()), Dialect::Amd);
  EXPECT_EQ(dialectOf({" // nothing\n"}, table()), Dialect::Empty);
}

TEST(PtxTable, FormsFitTheirOperands) {
  for (const Row &Each : table().rows()) {
    SCOPED_TRACE(Each.Pattern.str());
    EXPECT_EQ(Each.Forms.size(), Each.Forms.empty() ? 0 : std::max<size_t>(Each.Results.size(), 1));
    EXPECT_TRUE(!Each.Forms.empty() || !Each.Note.empty());
    const bool Merges = !Each.Results.empty() && Each.Results.front().starts_with("~");
    for (StringRef Form : Each.Forms)
      splitAtOperands(Form, [&](StringRef, std::optional<unsigned> Number) {
        EXPECT_TRUE(!Number || (*Number >= 1 && *Number <= Each.Sources.size() + (Merges ? 2 : 0)));
      });
    for (StringRef Header : Each.Headers)
      EXPECT_TRUE(!Header.consume_front("hipshift/") ||
                  hipshift::findResource(("support/" + Header).str()));
  }
}

} // namespace
