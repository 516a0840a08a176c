import { Box3, Mesh, MeshBasicMaterial, Raycaster, Scene, SphereGeometry, Vector3 } from "three";
import { below, note, repeat } from "../support.js";

const [scene, geometry, material] = [new Scene(), new SphereGeometry(1, 16, 12), new MeshBasicMaterial()];
const meshes = [];
for (let count = 0; count < 600; count++) {
  const mesh = new Mesh(geometry, material);
  mesh.position.set(below(13) - 6, below(13) - 6, below(13) - 6);
  (count < 60 ? scene : meshes[below(count)]).add(mesh);
  meshes.push(mesh);
}

repeat(600, (frame) => {
  meshes.forEach((mesh, index) => mesh.rotation.set(frame / 100, index / 50, 0.25));
  scene.updateMatrixWorld();
  const ray = new Raycaster(new Vector3(0.1, 0.2, 40), new Vector3((frame % 20) / 200, 0, -1).normalize());
  note(ray.intersectObject(scene).map((hit) => hit.distance.toFixed(3)));
  note(new Box3().setFromObject(scene).max.x.toFixed(3));
});
