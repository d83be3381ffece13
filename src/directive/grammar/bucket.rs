// The hash of the vocabulary's table. The build includes this file to fill the table, and the grammar to search it.

const BUCKET_COUNT: usize = 8192;

/// The bucket that the search for `word` starts at, in any letter case.
fn bucket_of(word: &[u8]) -> usize {
    let mut hash = 0_usize;
    for byte in word {
        hash = (hash * 131 + usize::from(byte.to_ascii_lowercase())) % 1_000_003;
    }
    hash % BUCKET_COUNT
}
