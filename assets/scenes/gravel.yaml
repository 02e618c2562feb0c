# Rocks of three shapes are poured into a heap.
# Run it with --time 4. Each rock is a rigid clump of spheres, so they interlock, and need no rolling friction.
domain: {min: [-0.62, -0.62, -0.02], max: [0.62, 0.62, 0.5]}

materials:
  granite: {density: 2650, young: 1e7, poisson: 0.3, restitution: 0.2, friction: 0.7}

shapes: # each is fitted to a mesh; paths to your own scans go here
  blocky: {mesh: {file: builtin:rock1.obj}, count: 8}
  long: {mesh: {file: builtin:rock2.obj}, count: 8}
  flat: {mesh: {file: builtin:rock3.obj}, count: 10}

walls:
  - {name: yard, box: {min: [-0.6, -0.6, 0], max: [0.6, 0.6, 0.48]}}

emitters:
  - &feed
    name: blocks
    shape: blocky
    diameter: {uniform: [0.016, 0.03]} # of a sphere of the same volume
    mass_rate: 2.5 # kg/s
    until: 2.5
    velocity: [0, 0, -0.8]
    region: {cylinder: {from: [0, 0, 0.22], to: [0, 0, 0.32], radius: 0.07}}
  - {<<: *feed, name: rods, shape: long}
  - {<<: *feed, name: slabs, shape: flat}

probes:
  - {name: pile, slope: heap}

results:
  - {name: angle of repose, last: pile_slope, from: 3.5, unit: degrees}

view: {target: [0, 0, 0.07], distance: 1, elevation: 16, color: shape}
