// RDNA 3 has new names for most of CDNA's instructions. This gives them their old ones, so that one
// table serves both.

#include "Simulator/Isa/Instruction.h"
#include "llvm/ADT/StringRef.h"

namespace hipshift::sim {
namespace {

using Renames = std::initializer_list<std::pair<llvm::StringRef, const char *>>;

/// Replaces the first of these parts that the name has.
void replaceFirst(std::string &Name, Renames Parts) {
  for (auto [Old, New] : Parts)
    if (size_t At = Name.find(Old); At != std::string::npos) {
      Name.replace(At, Old.size(), New);
      return;
    }
}

void respellMemory(std::string &Name) {
  bool Wide = Name.ends_with("_u64") || Name.ends_with("_i64") || Name.ends_with("_b64");
  if (Name.find("_atomic_") == std::string::npos) {
    replaceFirst(Name, {{"d16_hi_u8", "ubyte_d16_hi"},
                        {"d16_hi_i8", "sbyte_d16_hi"},
                        {"d16_hi_b8", "byte_d16_hi"},
                        {"d16_hi_b16", "short_d16_hi"},
                        {"d16_u8", "ubyte_d16"},
                        {"d16_i8", "sbyte_d16"},
                        {"d16_b16", "short_d16"},
                        {"u8", "ubyte"},
                        {"i8", "sbyte"},
                        {"u16", "ushort"},
                        {"i16", "sshort"},
                        {"b8", "byte"},
                        {"b16", "short"},
                        {"b32", "dword"},
                        {"b64", "dwordx2"},
                        {"b96", "dwordx3"},
                        {"b128", "dwordx4"},
                        {"b256", "dwordx8"},
                        {"b512", "dwordx16"}});
  } else if (!Name.ends_with("_f32")) {
    replaceFirst(
        Name, {{"min_i", "smin_i"}, {"max_i", "smax_i"}, {"min_u", "umin_u"}, {"max_u", "umax_u"}});
    Name.replace(Name.rfind('_'), std::string::npos, Wide ? "_x2" : "");
  }
}

void respellLds(AsmLine &Syntax) {
  // The value to store comes before the one to compare with.
  if (Syntax.Name.starts_with("ds_cmpstore"))
    std::iter_swap(Syntax.Operands.end() - 1, Syntax.Operands.end() - 2);
  replaceFirst(
      Syntax.Name,
      {{"cmpstore", "cmpst"}, {"storexchg", "wrxchg"}, {"load", "read"}, {"store", "write"}});
  replaceFirst(Syntax.Name, {{"_2addr_stride64", "2st64"}, {"_2addr", "2"}});
}

/// One instruction serves signed and unsigned items, and says which through neg_lo.
void respellDot(AsmLine &Syntax) {
  u32 Signed = Syntax.takeList("neg_lo");
  if (Signed != 0 && Signed != 3)
    Syntax.reject();
  replaceFirst(Syntax.Name, {{"_i32_iu", Signed ? "_i32_i" : "_u32_u"}});
}

} // namespace

void respellRdna(AsmLine &Syntax) {
  std::string &Name = Syntax.Name;
  for (const char *Space : {"s_load_", "global_", "flat_", "scratch_", "buffer_load_",
                            "buffer_store_", "buffer_atomic_"})
    if (Name.starts_with(Space))
      return respellMemory(Name);
  if (Name.starts_with("ds_"))
    return respellLds(Syntax);
  if (Name.starts_with("v_dot") && Name.find("_iu") != std::string::npos)
    return respellDot(Syntax);
  if (Name.starts_with("v_cmpx_"))
    Syntax.Operands.insert(Syntax.Operands.begin(), {.Kind = AsmOperand::Scalar, .Reg = Exec});
  replaceFirst(Name, {{"_and_not1", "_andn2"},
                      {"_and_not0", "_andn1"},
                      {"_or_not1", "_orn2"},
                      {"_or_not0", "_orn1"},
                      {"s_ctz_", "s_ff1_"},
                      {"s_clz_i32_u", "s_flbit_i32_b"},
                      {"s_cls_", "s_flbit_"},
                      {"_nc_", "_"},
                      {"v_add_co_ci", "v_addc_co"},
                      {"v_sub_co_ci", "v_subb_co"},
                      {"v_subrev_co_ci", "v_subbrev_co"},
                      {"v_clz_i32_u32", "v_ffbh_u32"},
                      {"v_ctz_i32_b32", "v_ffbl_b32"},
                      {"v_cls_i32", "v_ffbh_i32"},
                      {"v_cvt_floor_", "v_cvt_flr_"},
                      {"v_cvt_nearest_", "v_cvt_rpi_"},
                      {"v_cvt_pk_rtz_", "v_cvt_pkrtz_"},
                      {"v_mul_dx9_zero", "v_mul_legacy"},
                      {"v_dot2acc", "v_dot2c"},
                      {"_t_f", "_tru_f"}});
}

} // namespace hipshift::sim
