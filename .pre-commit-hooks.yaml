- id: copyelim
  name: copyelim analyze
  description: Fail on redundant buffer copies in MLIR files.
  entry: copyelim analyze
  language: python
  files: \.mlir(bc)?$
  # copyelim uses every core itself, and a budget needs all the files in one run.
  require_serial: true

- id: copyelim-rewrite
  name: copyelim rewrite
  description: Remove redundant buffer copies from MLIR files.
  entry: copyelim rewrite --in-place
  language: python
  files: \.mlir(bc)?$
  require_serial: true
