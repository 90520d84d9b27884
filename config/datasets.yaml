# The public files, by their path in the data folder. One with no url must be fetched by hand.
hrs/cortese2012_table1.dat:
  url: https://raw.githubusercontent.com/paranoya/astrobrowser/5c0c4b37c52292397423b55134d0285a126a23c6/HRS/HRS/Optical_UV_cortese_2012/table1.dat
  sha256: 836f85fbb45f7a566509f8e38a845cbdb81f21428a0c311ba4a74f98f62df2c4
  credit: Cortese et al. (2012), through HeDaM; the Herschel Reference Survey (Boselli et al. 2010)
hrs/ciesla2012_photometry.dat:
  url: https://raw.githubusercontent.com/paranoya/astrobrowser/5c0c4b37c52292397423b55134d0285a126a23c6/HRS/HRS/SPIRE_ciesla_2012/HRS_PHOTOMETRY_v2.1
  sha256: 780f69daed178956f5134bbbb247ad2e54b36e46d44e71c4232b6fa26e46695d
  credit: Ciesla et al. (2012), through HeDaM; the Herschel Reference Survey (Boselli et al. 2010)
hrs/saga_masterlist.csv:
  url: https://raw.githubusercontent.com/saga-survey/saga-data/26c3a1a199f76f6f9baa8f4980d82a59304c7f50/newmasterlist.csv
  sha256: ef1a5a82aa12227d5b39ca743654907adb2bc4e4b817f56964d91ce1c228a324
  credit: 2MASS total K magnitudes, from the SAGA survey's master list
gama/g09_galaxies.dat:
  url: https://raw.githubusercontent.com/TrystanScottLambert/Nessie/49dce2d7a8717901ceaa7bca52b1b2b066272bf4/tests/g09_galaxies.dat
  sha256: 80371b985daf7831ec0af380da5db4fd043f8268c06ee11b39a9a981ef79f055
  credit: The GAMA survey (Driver et al. 2011), field G09
gama/patches.fits:
  url: https://raw.githubusercontent.com/SgmAstro/DESI/4fd97d5b0f7e2973952969cfdc3a45acccf94ae2/data/gama_gold_dryrun.fits
  sha256: 0c2d01a01376c2b11694740eba6d8707a7aa050f82254a90eef3156d767026b4
  credit: The GAMA survey (Driver et al. 2011), TilingCat v46, with SDSS photometry
gama/radial_density.fits:
  url: https://raw.githubusercontent.com/JonLoveday/GAMA-clustering/7557164627911446aa57434d44e037ad0699b83b/radial_density.fits
  sha256: 6d80c4cc4611a5e10cdb7620550d11cc3d781c42dfecaa83443f7271ae70c881
  credit: J. Loveday's radial overdensities of the GAMA fields
gama/k_correction_r.dat:
  url: https://raw.githubusercontent.com/amjsmith/hodpy/d303bef896fe6a92593d815f640f02865f11df60/lookup/k_corr_rband_z01.dat
  sha256: f456f6e0e0465fe0b662366268b31c30bfe8b958fe3632cec64f78d907803126
  credit: Smith et al. (2017), K-corrections by colour
gama/k_correction_g.dat:
  url: https://raw.githubusercontent.com/SgmAstro/DESI/4fd97d5b0f7e2973952969cfdc3a45acccf94ae2/data/ajs_kcorr_gband_z01.dat
  sha256: dcade4a37c8e4998eb0d71542ad97958b7c20b91f3bafd7295aa4e8e6d7f2694
  credit: Smith et al. (2017), K-corrections by colour
iras/psc_galaxies.csv:
  url: https://raw.githubusercontent.com/LiaHowie/NCL-PHY3025-2024-Group1/ef1102ebc78de14c958d8570e0f62f7806ee1bf6/table_irsa_catalog_search_results.csv
  sha256: 025f3c40a5954aec5d1835f37de544718ff01cd69a06f2e5f7d5b74dce85df73
  credit: The IRAS Point Source Catalog, through IRSA
iras/2mrs.dat:
  url: https://raw.githubusercontent.com/rlilow/CORAS/45ab25635aa32869ce207511d556ea257ab8a591/data/2MRS_group_member_catalog.dat
  sha256: 60cb3ece1aa773cc1263ac9d356b5f200853d465fa1de596ba9993101ea32dfc
  credit: The 2MASS Redshift Survey (Huchra et al. 2012), as compiled by Lilow & Nusser (2021)
iras/rbgs.mrt:
  url: https://raw.githubusercontent.com/akleroy/galbase/ee1404621291e02a5f09f3e454a0f76fe3f6591a/gal_data/iras_rgbs.txt
  sha256: 41590cfa5f6397b701e2273faf78fa35210b3f66110f374301cd9a5553f93c5d
  credit: The IRAS Revised Bright Galaxy Sample (Sanders et al. 2003)
iras/pscz_holes.rect:
  url: https://raw.githubusercontent.com/mollyswanson/mangle/523cd278dc8e0525f4946be6d1c974d218071937/masks/pscz/hibpscz.exclude.rect
  sha256: d9477d43bb257d11b57c770f980cdd1c5a49601f7885fe98025f55c3c5e340cc
  credit: The PSCz mask (Saunders et al. 2000), from mangle (Swanson et al. 2008)
iras/iifscz_extract.dat:
  url: https://raw.githubusercontent.com/defjaf/MCMC/e6f49c4a986a70ce040d8b7c09879665d5f81f78/MCMC/submmSED/dat/ERCSCalliifscz4.dat
  sha256: 8b2a317f3ee0342dc48248246137b62d954f93008b25d2941cb577171b4a6971
  credit: IIFSCz (Wang & Rowan-Robinson 2009), the rows matched to Planck
iras/response_60um.dat:
  url: https://raw.githubusercontent.com/JohannesBuchner/cigale/9ef9b99425537350b8706fddfe90ed47301107a5/database_builder/filters/IRAS3.dat
  sha256: d2739916e565a1efe8b99fd142250bca6fd6e866220ae728b7faef016dc06f16
  credit: The IRAS 60 µm response, from CIGALE
iras/template_sc.sed:
  url: https://raw.githubusercontent.com/gcalderone/qsfit/ec65e1f6e878fe4a980de0a8570750fa65e30c02/IDL/qsfit/components/swire/Sc_template_norm.sed
  sha256: 78fe39e899d9a9c66f3b0656d803196867854bbb390c05add11b7793839758ef
  credit: The SWIRE templates (Polletta et al. 2007)
iras/template_m82.sed:
  url: https://raw.githubusercontent.com/gcalderone/qsfit/ec65e1f6e878fe4a980de0a8570750fa65e30c02/IDL/qsfit/components/swire/M82_template_norm.sed
  sha256: 42baf673f262a4133c297b88c21fd5e248acbcf30f5afe52e4e6b928452d8b16
  credit: The SWIRE templates (Polletta et al. 2007)
iras/template_arp220.sed:
  url: https://raw.githubusercontent.com/gcalderone/qsfit/ec65e1f6e878fe4a980de0a8570750fa65e30c02/IDL/qsfit/components/swire/Arp220_template_norm.sed
  sha256: 45408ba08722ecbcf4078ae9681a4bc3b35daf1e7d2d62d1f2ee003ec6ec08cf
  credit: The SWIRE templates (Polletta et al. 2007)
iras/template_torus.sed:
  url: https://raw.githubusercontent.com/gcalderone/qsfit/ec65e1f6e878fe4a980de0a8570750fa65e30c02/IDL/qsfit/components/swire/Torus_template_norm.sed
  sha256: 7af3b1c66a1f8c45538e44d202b57dc573bc0741cc96db8f5a032a46a51677f1
  credit: The SWIRE templates (Polletta et al. 2007)
gama/TilingCatv46.fits:
  url: https://www.gama-survey.org/dr4/data/cat/EqInputCat/v46/TilingCatv46.fits
  sha256: c9dc8e098a76ede238f9d0d6b2ccd953ed3681ea86b79b04a741e8915942e67b
  credit: The GAMA survey (Driver et al. 2011), data release 4
gama/DistancesFramesv14.fits:
  url: https://www.gama-survey.org/dr4/data/cat/LocalFlowCorrection/v14/DistancesFramesv14.fits
  sha256: df0167e9f40f2f8dc82b8c2a33c502efa9edcfbeb180ee431977808a9d529ace
  credit: The GAMA survey (Driver et al. 2011), data release 4
gama/SersicCatSDSSv09.fits:
  url: https://www.gama-survey.org/dr4/data/cat/SersicPhotometry/v09/SersicCatSDSSv09.fits
  sha256: d61b9b612eb9807a8dfea02f0a0134530e7243ebda1ecc549f34c1cf98b6093f
  credit: The GAMA survey (Driver et al. 2011), data release 4
gama/GalacticExtinctionv03.fits:
  url: https://www.gama-survey.org/dr4/data/cat/EqInputCat/v46/GalacticExtinctionv03.fits
  sha256: 3cc58dc9d50031f35e1ba1c9c9d65e36f5fc15969d964ebd1f88e045c594b0c9
  credit: The GAMA survey (Driver et al. 2011), data release 4
iras/IIFSCz_v5.dat.gz:
  credit: The Imperial IRAS-FSC Redshift Catalogue (Wang & Rowan-Robinson 2009), the authors' version 5
alfalfa/a40.csv:
  url: https://raw.githubusercontent.com/rcburnet/S16work/de1df9f32dd18cfd15f7cebaf291ca4616a80629/SAMI/a40.datafile1.csv
  sha256: e68b4512212c8feaf54067de833c48f6367b1c44e4eee9db1ac7190a628c0905
  credit: The ALFALFA α.40 catalogue (Haynes et al. 2011)
quasars/sdss_sample.dat:
  url: https://raw.githubusercontent.com/gkulkarni/QLF/77c2a80da35458bc461424cce13946211d3718be/Data_new/dr7z2p2_sample.dat
  sha256: e7a8e6b63db582eb6885d3e36e909fa56467c934e8790d83a8303e5f33a35763
  credit: SDSS DR7 quasars (Schneider et al. 2010; Richards et al. 2006), as compiled by Kulkarni, Worseck & Hennawi (2019)
quasars/sdss_detection.dat:
  url: https://raw.githubusercontent.com/gkulkarni/QLF/77c2a80da35458bc461424cce13946211d3718be/Selmaps_with_tiles/dr7z2p2_selfunc.dat
  sha256: 08701b5c0e8154c96e9f5332f5b9c8ec466e2a87cc359fae33ad006984eacadd
  credit: SDSS DR7 quasars (Schneider et al. 2010; Richards et al. 2006), as compiled by Kulkarni, Worseck & Hennawi (2019)
quasars/2slaq_ngp_sample.dat:
  url: https://raw.githubusercontent.com/gkulkarni/QLF/77c2a80da35458bc461424cce13946211d3718be/Data_new/croom09ngp_sample.dat
  sha256: 7db1c4261875ec130e2b5a2101131f111c0db7fdfb65f911bc20b49df18d150d
  credit: 2SLAQ (Croom et al. 2009), as compiled by Kulkarni, Worseck & Hennawi (2019)
quasars/2slaq_ngp_detection.dat:
  url: https://raw.githubusercontent.com/gkulkarni/QLF/77c2a80da35458bc461424cce13946211d3718be/Selmaps_with_tiles/croom09ngp_selfunc.dat
  sha256: 65f826b0b741ec98746a08a8e2edd33a9539e3c74f9c593e20ed112c2b920e7d
  credit: 2SLAQ (Croom et al. 2009), as compiled by Kulkarni, Worseck & Hennawi (2019)
quasars/2slaq_sgp_sample.dat:
  url: https://raw.githubusercontent.com/gkulkarni/QLF/77c2a80da35458bc461424cce13946211d3718be/Data_new/croom09sgp_sample.dat
  sha256: 2b3aa67b1c184c9697143faa75bd25700e66aa152466e02e3f1e2bfcd3d34169
  credit: 2SLAQ (Croom et al. 2009), as compiled by Kulkarni, Worseck & Hennawi (2019)
quasars/2slaq_sgp_detection.dat:
  url: https://raw.githubusercontent.com/gkulkarni/QLF/77c2a80da35458bc461424cce13946211d3718be/Selmaps_with_tiles/croom09sgp_selfunc.dat
  sha256: 2b48e7987d544d011a8ed5df917a3285eb2f27576e60e3b7d5d158779de46b94
  credit: 2SLAQ (Croom et al. 2009), as compiled by Kulkarni, Worseck & Hennawi (2019)
