//! What each bare word means. One `match` compiles far quicker than an automaton with a state per letter.

use super::constants::Atom;
use super::lexer::{Cursor, Token, Unsupported, advance_to, decimal, peek, skip_arguments};
use super::scan::skip_list_item;
use crate::ir::types::MAX_INT_BITS;
use crate::ir::{BinaryOp, CastOp, Flags, FloatType, IntPredicate, Ordering, TailCall, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Keyword {
    Alias,
    Align,
    Alloca,
    Asm,
    AtomicRmw,
    Attributes,
    BlockAddress,
    Br,
    Call,
    CallBr,
    CmpXchg,
    Constant,
    Declare,
    Define,
    /// `dso_local_equivalent` or `no_cfi`, which stand before a function.
    Equivalent,
    ExtractElement,
    ExtractValue,
    FCmp,
    Fence,
    FNeg,
    Freeze,
    GetElementPtr,
    Global,
    ICmp,
    IndirectBr,
    InRange,
    InsertElement,
    InsertValue,
    Invoke,
    /// An attribute that a string follows, such as `section`.
    Keyed,
    Label,
    LandingPad,
    Load,
    Opaque,
    Personality,
    Phi,
    /// An attribute that a type in parentheses follows, such as `byval`.
    Pointee,
    Resume,
    Ret,
    Select,
    ShuffleVector,
    Splat,
    Store,
    Switch,
    SyncScope,
    To,
    Type,
    Unreachable,
    VaArg,
    Void,
    Volatile,
    X,
}

/// The token for the word that the lexer has just matched, which may depend on what follows it.
pub(super) fn word(lexer: &mut Cursor<'_>) -> Token {
    let token = keyword(lexer.slice());
    match token {
        Token::Keyword(Keyword::Pointee) if peek(lexer).1.starts_with(b"(") => token,
        Token::Keyword(Keyword::Align) if !peek(lexer).1.starts_with(b"(") => token,
        Token::Word | Token::Keyword(Keyword::Align | Keyword::Pointee) => {
            skip_arguments(lexer);
            Token::Word
        }
        Token::Keyword(keyword @ (Keyword::SyncScope | Keyword::InRange)) => {
            skip_arguments(lexer);
            if keyword == Keyword::InRange { Token::Ignored } else { token }
        }
        Token::Metadata => skip_list_item(lexer.source(), lexer.span().end).map_or(Token::Word, |end| {
            advance_to(lexer, end);
            token
        }),
        Token::Unsupported(Unsupported::AddressSpace) if skip_arguments(lexer) && lexer.slice() == b"addrspace(0)" => {
            Token::Ignored
        }
        _ => token,
    }
}

pub(super) fn keyword(word: &[u8]) -> Token {
    use {Keyword as K, Token as T};
    match word {
        b"ptr" => T::Scalar(Type::Ptr),
        b"i1" => T::Scalar(Type::BOOL),
        b"i8" => T::Scalar(Type::Int(8)),
        b"i32" => T::Scalar(Type::Int(32)),
        b"i64" => T::Scalar(Type::Int(64)),
        b"half" => T::Scalar(Type::Float(FloatType::Half)),
        b"float" => T::Scalar(Type::Float(FloatType::Single)),
        b"double" => T::Scalar(Type::Float(FloatType::Double)),
        b"fp128" => T::Scalar(Type::Float(FloatType::Quad)),

        b"true" => T::Atom(Atom::True),
        b"false" => T::Atom(Atom::False),
        b"null" => T::Atom(Atom::Null),
        b"zeroinitializer" => T::Atom(Atom::Zero),
        b"undef" => T::Atom(Atom::Undef),
        b"poison" => T::Atom(Atom::Poison),

        b"add" => T::Binary(BinaryOp::Add),
        b"sub" => T::Binary(BinaryOp::Sub),
        b"mul" => T::Binary(BinaryOp::Mul),
        b"udiv" => T::Binary(BinaryOp::UDiv),
        b"sdiv" => T::Binary(BinaryOp::SDiv),
        b"urem" => T::Binary(BinaryOp::URem),
        b"srem" => T::Binary(BinaryOp::SRem),
        b"shl" => T::Binary(BinaryOp::Shl),
        b"lshr" => T::Binary(BinaryOp::LShr),
        b"ashr" => T::Binary(BinaryOp::AShr),
        b"and" => T::Binary(BinaryOp::And),
        b"or" => T::Binary(BinaryOp::Or),
        b"xor" => T::Binary(BinaryOp::Xor),
        b"fadd" => T::Binary(BinaryOp::FAdd),
        b"fsub" => T::Binary(BinaryOp::FSub),
        b"fmul" => T::Binary(BinaryOp::FMul),
        b"fdiv" => T::Binary(BinaryOp::FDiv),
        b"frem" => T::Binary(BinaryOp::FRem),

        b"trunc" => T::Cast(CastOp::Trunc),
        b"zext" => T::Cast(CastOp::ZExt),
        b"sext" => T::Cast(CastOp::SExt),
        b"fptrunc" => T::Cast(CastOp::FpTrunc),
        b"fpext" => T::Cast(CastOp::FpExt),
        b"fptoui" => T::Cast(CastOp::FpToUi),
        b"fptosi" => T::Cast(CastOp::FpToSi),
        b"uitofp" => T::Cast(CastOp::UiToFp),
        b"sitofp" => T::Cast(CastOp::SiToFp),
        b"ptrtoint" | b"ptrtoaddr" => T::Cast(CastOp::PtrToInt),
        b"inttoptr" => T::Cast(CastOp::IntToPtr),
        b"bitcast" => T::Cast(CastOp::Bitcast),

        b"eq" => T::Predicate(IntPredicate::Eq),
        b"ne" => T::Predicate(IntPredicate::Ne),
        b"ugt" => T::Predicate(IntPredicate::Ugt),
        b"uge" => T::Predicate(IntPredicate::Uge),
        b"ult" => T::Predicate(IntPredicate::Ult),
        b"ule" => T::Predicate(IntPredicate::Ule),
        b"sgt" => T::Predicate(IntPredicate::Sgt),
        b"sge" => T::Predicate(IntPredicate::Sge),
        b"slt" => T::Predicate(IntPredicate::Slt),
        b"sle" => T::Predicate(IntPredicate::Sle),

        b"nsw" => T::Flag(Flags::NSW),
        b"nuw" => T::Flag(Flags::NUW),
        b"exact" => T::Flag(Flags::EXACT),
        b"disjoint" => T::Flag(Flags::DISJOINT),
        b"nneg" => T::Flag(Flags::NNEG),
        b"samesign" => T::Flag(Flags::SAME_SIGN),
        b"inbounds" => T::Flag(Flags::empty()),
        // Promises that we make no use of. An access is atomic when it has an ordering.
        b"noundef"
        | b"nonnull"
        | b"atomic"
        | b"nusw"
        | b"fast"
        | b"nnan"
        | b"ninf"
        | b"nsz"
        | b"arcp"
        | b"contract"
        | b"afn"
        | b"reassoc"
        | b"local_unnamed_addr"
        | b"readonly"
        | b"writeonly"
        | b"noalias" => T::Ignored,

        b"unordered" => T::Ordering(Ordering::Unordered),
        b"monotonic" => T::Ordering(Ordering::Monotonic),
        b"acquire" => T::Ordering(Ordering::Acquire),
        b"release" => T::Ordering(Ordering::Release),
        b"acq_rel" => T::Ordering(Ordering::AcqRel),
        b"seq_cst" => T::Ordering(Ordering::SeqCst),

        b"tail" => T::Tail(TailCall::Allowed),
        b"musttail" => T::Tail(TailCall::Required),
        b"notail" => T::Tail(TailCall::No),

        b"alias" => T::Keyword(K::Alias),
        b"align" => T::Keyword(K::Align),
        b"alloca" => T::Keyword(K::Alloca),
        b"asm" => T::Keyword(K::Asm),
        b"atomicrmw" => T::Keyword(K::AtomicRmw),
        b"attributes" => T::Keyword(K::Attributes),
        b"blockaddress" => T::Keyword(K::BlockAddress),
        b"br" => T::Keyword(K::Br),
        b"call" => T::Keyword(K::Call),
        b"callbr" => T::Keyword(K::CallBr),
        b"cmpxchg" => T::Keyword(K::CmpXchg),
        b"constant" => T::Keyword(K::Constant),
        b"declare" => T::Keyword(K::Declare),
        b"define" => T::Keyword(K::Define),
        b"dso_local_equivalent" | b"no_cfi" => T::Keyword(K::Equivalent),
        b"extractelement" => T::Keyword(K::ExtractElement),
        b"extractvalue" => T::Keyword(K::ExtractValue),
        b"fcmp" => T::Keyword(K::FCmp),
        b"fence" => T::Keyword(K::Fence),
        b"fneg" => T::Keyword(K::FNeg),
        b"freeze" => T::Keyword(K::Freeze),
        b"getelementptr" => T::Keyword(K::GetElementPtr),
        b"global" => T::Keyword(K::Global),
        b"icmp" => T::Keyword(K::ICmp),
        b"indirectbr" => T::Keyword(K::IndirectBr),
        b"inrange" => T::Keyword(K::InRange),
        b"insertelement" => T::Keyword(K::InsertElement),
        b"insertvalue" => T::Keyword(K::InsertValue),
        b"invoke" => T::Keyword(K::Invoke),
        b"section" | b"partition" | b"code_model" => T::Keyword(K::Keyed),
        b"label" => T::Keyword(K::Label),
        b"landingpad" => T::Keyword(K::LandingPad),
        b"load" => T::Keyword(K::Load),
        b"opaque" => T::Keyword(K::Opaque),
        b"personality" => T::Keyword(K::Personality),
        b"phi" => T::Keyword(K::Phi),
        b"byval" | b"sret" | b"elementtype" => T::Keyword(K::Pointee),
        b"resume" => T::Keyword(K::Resume),
        b"ret" => T::Keyword(K::Ret),
        b"select" => T::Keyword(K::Select),
        b"shufflevector" => T::Keyword(K::ShuffleVector),
        b"splat" => T::Keyword(K::Splat),
        b"store" => T::Keyword(K::Store),
        b"switch" => T::Keyword(K::Switch),
        b"syncscope" | b"singlethread" => T::Keyword(K::SyncScope),
        b"to" => T::Keyword(K::To),
        b"type" => T::Keyword(K::Type),
        b"unreachable" => T::Keyword(K::Unreachable),
        b"va_arg" => T::Keyword(K::VaArg),
        b"void" => T::Keyword(K::Void),
        b"volatile" => T::Keyword(K::Volatile),
        b"x" => T::Keyword(K::X),

        b"metadata" => T::Metadata,
        b"addrspace" | b"addrspacecast" => T::Unsupported(Unsupported::AddressSpace),
        b"catchswitch" | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
            T::Unsupported(Unsupported::Funclets)
        }
        b"bfloat" | b"x86_fp80" | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" | b"token" | b"vscale" | b"ifunc" | b"gc"
        | b"prefix" | b"prologue" | b"ptrauth" | b"cc" | b"uselistorder" | b"uselistorder_bb" => {
            T::Unsupported(Unsupported::Keyword)
        }

        [b'i', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) => {
            match decimal(&digits[..digits.len().min(9)]) as u32 {
                bits @ 1..=MAX_INT_BITS => T::Scalar(Type::Int(bits)),
                _ => T::Unsupported(Unsupported::Width),
            }
        }
        _ => T::Word,
    }
}
