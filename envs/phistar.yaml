# The environment of every rule, on any platform but linux-64.
channels:
  - conda-forge
dependencies:
  - astropy-base=8.0.1
  - astropy-healpix=1.1.3
  - h5py=3.16.0
  - jinja2=3.1.6
  - lazy-loader=0.6
  - matplotlib-base=3.11.2
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=3.0.6
  - pillow=12.3.0
  - pip=26.2.1
  - pyarrow=25.0.0
  - pydantic=2.14.1
  - pyerfa=2.0.1.5
  - python=3.11.17
  - pyyaml=6.0.3
  - scipy=1.17.1
  - pip:
      - kcorrect==5.1.9
