// Tells a browser that is too old for the page so. It is written in the JavaScript of 2009, which all of them run.
(function () {
  var supports = window.CSS && CSS.supports;
  if (supports && CSS.supports("selector(:has(a))") && CSS.supports("height", "1dvh") && window.HTMLDialogElement && [].findLast) return;
  var request = new XMLHttpRequest();
  request.open("GET", "/api/words");
  request.onload = function () {
    var notice = document.createElement("p");
    notice.className = "old-browser";
    notice.setAttribute("role", "alert");
    notice.textContent = JSON.parse(request.responseText).words["page-old-browser"];
    document.body.appendChild(notice);
  };
  request.send();
})();
