# A million spheres on a cubic lattice, with three bonds for each, ring on a floor.
domain: {min: [-0.01, -0.01, -0.01], max: [0.22, 0.22, 0.22]}
materials:
  grain: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
bonds:
  - {name: cement, young: 1e8, poisson: 0.25, tensile_strength: 1e6, shear_strength: 1e6, gap: 0.05}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
particles:
  - name: block
    radius: 0.001
    count: 1000000
    pattern: lattice
    random_velocity: 0.01
    fill: {box: {min: [0, 0, 0], max: [0.201, 0.201, 0.201]}}
