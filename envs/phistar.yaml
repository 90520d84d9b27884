# The environment of every rule, on any platform but linux-64.
channels:
  - conda-forge
dependencies:
  - h5py=3.16.0
  - jinja2=3.1.6
  - lazy-loader=0.6
  - numpy=2.5.5
  - pip=26.2.1
  - pooch=1.9.0
  - python=3.14.8
  - scipy=1.18.1
  # conda-forge lacks these for this Python, or ties them to older versions.
  - pip:
      - astropy==8.0.3
      - astropy-healpix==2.0.1
      - corner==2.3.0
      - emcee==3.1.6
      - healsparse==1.16.0
      - kcorrect==5.1.9
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - mocpy==0.21.0
      - numba==0.68.1
      - pandas==3.1.2
      - pillow==13.1.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyerfa==2.0.1.5
      - pyyaml==6.0.5
