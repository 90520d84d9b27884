# jswml
