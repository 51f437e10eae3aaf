//! A thread-safe cache whose entries live as long as it does.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::OnceLock;

use once_map::OnceMap;
use rustc_hash::FxBuildHasher;

pub(crate) struct Memo<K, V>(OnceMap<K, Box<OnceLock<V>>, FxBuildHasher>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(OnceMap::default())
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    pub fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.0.get(key)?.get()
    }

    pub fn len(&self) -> usize {
        self.0.read_only_view().len()
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.0.remove(key)?.into_inner()
    }

    /// Computes the entry unless some thread has. The computation must not ask for the same key.
    pub fn get_or_init(&self, key: K, compute: impl FnOnce() -> V) -> &V {
        self.0.insert(key, |_| Box::default()).get_or_init(compute)
    }

    /// Makes the key only if the entry is missing.
    pub fn get_or_init_named<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> &V
    where
        Q: Eq + Hash + ?Sized,
        K: Borrow<Q> + for<'q> From<&'q Q>,
    {
        self.get(key)
            .unwrap_or_else(|| self.get_or_init(key.into(), compute))
    }
}
