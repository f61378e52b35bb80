mod buffer;

pub use buffer::Ring;
