# A column of sand collapses and runs along a tank.
domain: {min: [-0.01, -0.01, -0.01], max: [0.41, 0.09, 0.31]}
gravity: [0, 0, -9.81]
dt: auto
contact: {model: hertz}

materials:
  # Far softer than real sand, which allows a longer time step and barely changes the flow.
  sand: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}
  glass: {young: rigid, restitution: 0.5, friction: 0.3}

walls:
  - {name: tank, material: glass, box: {min: [0, 0, 0], max: [0.4, 0.08, 0.3]}}

particles:
  - name: column
    material: sand
    count: 8000
    radius: {uniform: [0.002, 0.0028]}
    fill: {box: {min: [0, 0, 0], max: [0.1, 0.08, 0.24]}}
