# A belt lies flush with the floor of a trough.
domain: {min: [0,-0.01,-0.02], max: [0.1,0.06,0.1], periodic: [x]}
materials:
  sand: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5}
  rubber: {young: rigid, restitution: 0.5, friction: 0.5}
walls:
  - {name: trough, material: rubber, box: {min: [-1,0,0], max: [1,0.05,0.09]}}
  - name: belt
    material: rubber
    plane: {point: [0,0,0], normal: [0,0,1]}
    motion: {conveyor: {velocity: [0.2,0,0]}}
particles: [{material: sand, count: 500, diameter: {uniform: [0.0045,0.0055]}, fill: {box: {min: [0,0,0], max: [0.1,0.05,0.04]}}}]
probes: [{name: p}]
