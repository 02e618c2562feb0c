# A pellet of bonded spheres is pressed on its edge between two platens, until it splits.
# Run it with --time 0.008. This is the Brazilian test. For finer spheres, raise the shape's count.
domain: {min: [-0.032, -0.022, -0.015], max: [0.032, 0.022, 0.022]}

materials:
  ore: {density: 4000, young: 1e9, poisson: 0.25, restitution: 0.3, friction: 0.5}
  steel: {young: rigid, restitution: 0.3, friction: 0.5}

bonds:
  - {name: cement, young: 1e9, tensile_strength: 4e6, shear_strength: 16e6, gap: 0.1}

shapes:
  pellet: {mesh: {file: builtin:disc.obj, scale: 0.02}, count: 1000, bonds: cement} # 20 mm across and 6 mm thick

walls:
  - {name: guard, material: steel, box: {min: [-0.03, -0.02, -0.013], max: [0.03, 0.02, 0.02]}} # catches the pieces
  - {name: anvil, material: steel, disk: {center: [0, 0, -0.0101], normal: [0, 0, 1], radius: 0.012}}
  - name: platen
    material: steel
    disk: {center: [0, 0, 0.0101], normal: [0, 0, 1], radius: 0.012}
    motion: {translate: {velocity: [0, 0, -0.1]}, until: 0.02} # sound in the pellet is thousands of times as fast

particles:
  - {name: sample, material: ore, shape: pellet, positions: [[0, 0, 0]]}

# The tension across the middle of a disc is the force over π × radius × thickness, here 188.5 mm².
results:
  - &peak {name: peak force, peak: platen_mean_fz, every: 8e-5, unit: N, once: fragments > 1, reason: the pellet has not broken}
  - {<<: *peak, name: tensile strength, area: 188.5e-6, factor: 1e-6, unit: MPa}
  - {name: largest piece, last: largest_fragment, over: mass, factor: 100, unit: "% of the mass"}

view: {target: [0, 0, 0], distance: 0.068, azimuth: -75, elevation: 16, color: fragment}
