// Finds the centroid of each cluster of points on an OpenMP device, summing exactly with GLM.
#include <glm/glm.hpp>
#include <vector>

using Point = glm::vec<3, long>;
using Sum = glm::vec<3, __int128>;

struct Cluster {
  int first, count;

  glm::dvec3 centroid(const Point *points) const {
    Sum total(0);
    for (int i = 0; i < count; ++i)
      total += Sum(points[first + i]);
    return glm::dvec3(total) / double(count);
  }
};

std::vector<glm::dvec3> centroids(const std::vector<Point> &cloud, const std::vector<Cluster> &clusters) {
  std::vector<glm::dvec3> found(clusters.size());
  const Point *p = cloud.data();
  const Cluster *c = clusters.data();
  glm::dvec3 *out = found.data();
  const int np = cloud.size(), nc = clusters.size();
#pragma omp target teams distribute parallel for map(to : p[0 : np], c[0 : nc]) map(from : out[0 : nc])
  for (int i = 0; i < nc; ++i)
    out[i] = c[i].centroid(p);
  return found;
}
