//! One of each kind of type that rustc describes.
#![no_std]

pub enum Shape {
    Dot,
    Line(i32),
    Square { side: u8, wide: u64 },
}

#[repr(i8)]
pub enum Signed {
    Below(u8) = -2,
    Above(u8) = 3,
}

pub union Bits {
    pub whole: u32,
    pub float: f32,
}

pub trait Area {
    fn area(&self) -> u32;
}

impl Area for Shape {
    fn area(&self) -> u32 {
        if let Self::Square { side, .. } = self { u32::from(*side) } else { 0 }
    }
}

#[unsafe(no_mangle)]
pub static LINE: Shape = Shape::Line(-4);
#[unsafe(no_mangle)]
pub static BELOW: Signed = Signed::Below(9);
#[unsafe(no_mangle)]
pub static NICHE: (Option<char>, Option<char>) = (None, Some('x'));
#[unsafe(no_mangle)]
pub static WIDE: Option<u128> = Some(5);

pub fn total(shapes: &[Shape], text: &str, _: Bits, pick: fn(u32) -> Option<&'static u8>) -> usize {
    let areas = shapes.iter().map(|shape| core::hint::black_box(shape as &dyn Area).area());
    areas.filter_map(pick).count().wrapping_add(text.len())
}
